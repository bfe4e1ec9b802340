// Everyday F#: unions, records, structural equality, active patterns, collections, computation
// expressions, async and task, and object expressions.
module Features

open System

type Expr =
    | Num of int
    | Var of string
    | Add of Expr * Expr
    | Div of Expr * Expr
    | Let of string * Expr * Expr

type Person = { Name: string; Age: int; Tags: string list }

[<Struct>]
type Shape =
    | Circle of radius: float
    | Rect of width: float * height: float

[<Measure>] type m
[<Measure>] type s

exception Rejected of code: int * reason: string

type ResultBuilder() =
    member _.Bind(value, rest) = Result.bind rest value
    member _.Return value = Ok value
    member _.ReturnFrom(value: Result<_, _>) = value

let result = ResultBuilder()

let rec eval env expr =
    result {
        match expr with
        | Num n -> return n
        | Var name -> return! (match Map.tryFind name env with Some v -> Ok v | None -> Error ("unbound " + name))
        | Add(a, b) ->
            let! x = eval env a
            let! y = eval env b
            return x + y
        | Div(a, b) ->
            let! x = eval env a
            let! y = eval env b
            return! (if y = 0 then Error "division by zero" else Ok(x / y))
        | Let(name, value, body) ->
            let! v = eval env value
            return! eval (Map.add name v env) body
    }

let (|Multiple|_|) divisor n = if n % divisor = 0 then Some(n / divisor) else None
let describe = function
    | Multiple 15 k -> "fizzbuzz" + string k
    | Multiple 3 _ -> "fizz"
    | Multiple 5 _ -> "buzz"
    | n -> string n

let area = function
    | Circle r -> Math.PI * r * r
    | Rect(w, h) -> w * h

let inline sumOfSquares items = items |> List.sumBy (fun x -> x * x)
let rec collatz n = seq { yield n; if n > 1 then yield! collatz (if n % 2 = 0 then n / 2 else 3 * n + 1) }
let show (format: string) (values: obj[]) = System.Console.WriteLine(format, values)
let list (items: seq<'T>) = String.Join("; ", items)
let resource (name: string) = { new IDisposable with member _.Dispose() = show "disposed {0}" [| name |] }

[<EntryPoint>]
let main _ =
    for expr in [ Let("x", Num 84, Div(Var "x", Add(Num 1, Num 1))); Div(Num 1, Num 0); Var "y" ] do
        show "{0}" [| (match eval Map.empty expr with Ok value -> string value | Error text -> text) |]
    let ada = { Name = "Ada"; Age = 36; Tags = [ "maths" ] }
    let people = [ { ada with Name = "Grace"; Age = 85 }; ada; { ada with Tags = [] }; ada ]
    show "{0}" [| people |> List.distinct |> List.sort |> List.map (fun p -> p.Name + string p.Tags.Length) |> list |]
    show "{0} {1} {2}" [| ada = List.last people; compare (Num 2) (Var "a"); list (people |> List.countBy _.Name) |]
    show "{0}" [| [ 9..16 ] |> List.map describe |> String.concat " " |]
    show "{0,8:F3}|{1,-6:F1}" [| area (Circle 2.0); area (Rect(1.5, 3.0)) |]
    show "{0} {1} {2} {3:F1}" [| sumOfSquares [ 1; 2; 3 ]; sumOfSquares [ 0.5; 1.5 ]; sumOfSquares [ 10I ** 15 ]; float (100.0<m> / 8.0<s>) |]
    show "{0} {1}" [| collatz 27 |> Seq.length; collatz 6 |> Seq.pairwise |> Seq.truncate 3 |> list |]
    show "{0} {1}" [| list (set [ 3; 1; 2 ] - set [ 2 ]); list (Array2D.init 2 3 (fun i j -> i * 3 + j)).[1, *] |]
    show "{0}" [| {| Id = 7; Inner = Some(struct (1, 'c')) |}.Inner |]
    let deferred = lazy (show "forced" [||]; 21)
    show "{0}" [| deferred.Value + deferred.Value |]
    try
        use _outer = resource "outer"
        use _inner = resource "inner"
        raise (Rejected(403, "not today"))
    with Rejected(code, reason) when code > 400 -> show "rejected {0} {1}" [| code; reason |]
    let squares = [ for n in 1..5 -> async { do! Async.Sleep(6 - n)
                                             return n * n } ]
    show "{0}" [| squares |> Async.Parallel |> Async.RunSynchronously |> list |]
    let work = task {
        let! first = Async.StartAsTask squares[3]
        do! Threading.Tasks.Task.Yield()
        return first + 1 }
    show "{0}" [| work.Result |]
    0
