' Visual Basic: checked arithmetic and rounding conversions, ReDim, Select Case, static locals, WithEvents,
' exception filters, On Error, queries and the Microsoft.VisualBasic runtime functions.
Option Strict Off
Option Infer On
Imports System
Imports System.Collections.Generic
Imports System.Linq
Imports Microsoft.VisualBasic

Interface IPriced
    Function Price() As Decimal
End Interface

Class Stock
    Implements IPriced
    Private ReadOnly counts As New Dictionary(Of String, Integer)
    Public Event RanLow(name As String, remaining As Integer)

    Default Public Property Item(name As String) As Integer
        Get
            Return If(counts.ContainsKey(name), counts(name), 0)
        End Get
        Set(value As Integer)
            counts(name) = value
            If value < 3 Then RaiseEvent RanLow(name, value)
        End Set
    End Property

    Public Overridable Function Worth() As Decimal Implements IPriced.Price
        Return counts.Values.Sum() * 1.25D
    End Function

    Public Function Report() As String
        Return $"{Me.Worth()} / {MyClass.Worth()}"
    End Function
End Class

Class SaleStock
    Inherits Stock
    Public Overrides Function Worth() As Decimal
        Return MyBase.Worth() / 2
    End Function
End Class

Module Program
    Private WithEvents Shop As Stock

    Private Sub OnLow(name As String, remaining As Integer) Handles Shop.RanLow
        Console.WriteLine("low: " & name & " " & remaining)
    End Sub

    Function NextTicket(Optional stride As Integer = 1) As Integer
        Static last As Integer = 100
        last += stride
        Return last
    End Function

    Sub Halve(ByRef value As Integer)
        value \= 2
    End Sub

    Function Grade(score As Integer) As String
        Select Case score
            Case Is >= 90 : Return "A"
            Case 70 To 89, 42 : Return "B"
            Case Else : Return "C"
        End Select
    End Function

    Function OldStyle(divisor As Integer) As String
        Dim quotient As Integer = -1
        On Error Resume Next
        quotient = 10 \ divisor
        Return quotient & " error " & Err.Number
    End Function

    Iterator Function Countdown(start As Integer) As IEnumerable(Of Integer)
        For n = start To 1 Step -3
            Yield n
        Next
    End Function

    Sub Main()
        Dim seven = Countdown(7).First()
        Console.WriteLine($"{seven / 2} {seven \ 2} {-seven Mod 3} {seven ^ 2} {CInt(seven / 2)} {CInt(seven - 4.5)} {CInt(seven > 0)} {"12" + seven} {"12" & seven}")
        Try
            Console.WriteLine(Integer.MaxValue - 3 + seven)
        Catch e As OverflowException When NextTicket() > 100
            Console.WriteLine($"overflow, ticket {NextTicket(stride:=10)}")
        End Try
        Console.WriteLine($"{OldStyle(5)}; {OldStyle(0)}; {Grade(95)}{Grade(42)}{Grade(69)}")

        Dim table(1, 1) As Integer
        table(1, 1) = 5
        ReDim Preserve table(1, 3)
        Console.WriteLine($"{UBound(table, 2)} {String.Join(",", table.Cast(Of Integer)())}")

        Shop = New SaleStock()
        With Shop
            .Item("nut") = 5
            .Item("bolt") = 40
        End With
        Halve(Shop("nut"))
        Console.WriteLine($"{Shop.Report()} {DirectCast(Shop, IPriced).Price()} {Shop!bolt}")

        Dim late As Object = Shop, number As Object = 6
        Shop("washer") = 1
        Console.WriteLine($"{Shop.Worth()} {number * 1.5} {TypeName(number + 1L)} {number = "6"} {TypeOf late Is IPriced}")

        Dim text = "Visual Basic"
        Mid(text, 1, 3) = "Cas"
        Console.WriteLine($"{text} {Left(text, 3)} {InStr(text, "Basic")} {StrReverse(text)} {text Like "C*[a-c]"} {Val("3.5kg")} {Hex(255)} {IsNumeric("1e3")} {DateAdd(DateInterval.Month, 1, #1/31/2024#):yyyy-MM-dd}")
        Dim groups = From n In Countdown(20) Group By Odd = n Mod 2 = 1 Into Total = Sum(n), Count() Order By Total
        For Each g In groups
            Console.WriteLine(g)
        Next
    End Sub
End Module
