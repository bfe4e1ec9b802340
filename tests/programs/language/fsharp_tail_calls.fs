// test: jit
// test: optimised
// F# code that overflows the stack unless explicit tail calls are honoured: mutual recursion, closures,
// interface and generic calls, growing argument lists and struct results, each 10 million calls deep.
module TailCalls

open System.Runtime.CompilerServices

let depth = 10_000_000

[<MethodImpl(MethodImplOptions.NoInlining)>]
let rec isEven n = if n = 0 then true else isOdd (n - 1)
and [<MethodImpl(MethodImplOptions.NoInlining)>] isOdd n = if n = 0 then false else isEven (n - 1)

// The callee takes more stack arguments than its caller received.
[<MethodImpl(MethodImplOptions.NoInlining)>]
let rec narrow (n: int) (total: int64) =
    if n = 0 then total else wide (n - 1) total 1L 2L 3L 4L 5L 6L 7L 0.5 "text"
and [<MethodImpl(MethodImplOptions.NoInlining)>] wide n total a b c d e f g (h: float) (s: string) =
    narrow n (total + a + b + c + d + e + f + g + int64 (h * 2.0) + int64 s.Length)

[<Struct>]
type Stats = { Count: int64; Sum: float; Low: int; Label: string }

[<MethodImpl(MethodImplOptions.NoInlining)>]
let rec gather n (stats: Stats) : Stats =
    if n = 0 then stats else note n { stats with Count = stats.Count + 1L }
and [<MethodImpl(MethodImplOptions.NoInlining)>] note n (stats: Stats) : Stats =
    gather (n - 1) { stats with Sum = stats.Sum + float n; Low = min stats.Low n }

[<MethodImpl(MethodImplOptions.NoInlining)>]
let rec swapLeft<'T> (n: int) (a: 'T) (b: 'T) : 'T = if n = 0 then a else swapRight<'T> (n - 1) b a
and [<MethodImpl(MethodImplOptions.NoInlining)>] swapRight<'T> (n: int) (a: 'T) (b: 'T) : 'T = swapLeft<'T> n a b

let rec sumWithContinuation n (k: int64 -> int64) =
    if n = 0 then k 0L else sumWithContinuation (n - 1) (fun total -> k (total + int64 n))

type IPlayer =
    abstract Hit: remaining: int * score: int * other: IPlayer -> string

type Player(name: string, points: int) =
    interface IPlayer with
        member this.Hit(remaining, score, other) =
            if remaining = 0 then name + " ends on " + string score
            else other.Hit(remaining - 1, (score + points) % 1_000_003, this)

let runMachine steps =
    let states: (int -> int -> int)[] = Array.zeroCreate 3
    states[0] <- fun n acc -> if n = 0 then acc else states[1] (n - 1) (acc + 7)
    states[1] <- fun n acc -> if n = 0 then acc else states[acc &&& 2] (n - 1) (acc ^^^ n)
    states[2] <- fun n acc -> if n = 0 then acc else states[0] (n - 1) (acc * 31)
    states[0] steps 1

type Tree =
    | Leaf
    | Node of Tree * int * Tree

let rec total tree (k: int64 -> int64) =
    match tree with
    | Leaf -> k 0L
    | Node(left, value, right) -> total left (fun l -> total right (fun r -> k (l + int64 value + r)))

let show (format: string) (values: obj[]) = System.Console.WriteLine(format, values)

[<EntryPoint>]
let main _ =
    show "mutual: {0} {1}" [| isEven depth; isEven (depth + 1) |]
    show "growing arguments: {0}" [| narrow depth 0L |]
    let stats = gather depth { Count = 0L; Sum = 0.0; Low = depth; Label = "all" }
    show "struct: {0} {1} {2:F0} {3}" [| stats.Label; stats.Count; stats.Sum; stats.Low |]
    show "generic: {0} {1}" [| swapLeft (depth + 1) "left" "right"; swapLeft depth 1.5m 2.5m |]
    show "continuations: {0}" [| sumWithContinuation depth id |]
    show "interface: {0}" [| (Player("ping", 3) :> IPlayer).Hit(depth + 1, 0, Player("pong", 8)) |]
    show "closures: {0}" [| runMachine depth |]
    let spine = Seq.fold (fun tree n -> Node(tree, n, Leaf)) Leaf (seq { 1..1_000_000 })
    show "tree: {0}" [| total spine id |]
    0
