// A web API over a shelf of books, with a controller, JSON and dependency injection.
//
//     cilc shelf.csproj
//     ./shelf --urls http://127.0.0.1:5080
//     curl 127.0.0.1:5080/books --json '{"title": "Emma", "author": "Jane Austen", "year": 1815}'
//     curl 127.0.0.1:5080/books?before=1900
using System.Collections.Concurrent;
using System.ComponentModel.DataAnnotations;
using Microsoft.AspNetCore.Mvc;

WebApplicationBuilder builder = WebApplication.CreateBuilder(args);
builder.Logging.AddFilter("Microsoft.AspNetCore", LogLevel.Warning);
builder.Services.AddControllers();
builder.Services.AddSingleton<Shelf>();

WebApplication app = builder.Build();
app.MapControllers();
app.MapGet("/health", (Shelf shelf) => new { Status = "ok", Books = shelf.Count });
app.Run();

public sealed record NewBook([Required] string Title, [Required] string Author, [Range(1450, 2100)] int Year);

public sealed record Book(int Id, string Title, string Author, int Year);

public sealed class Shelf
{
    private readonly ConcurrentDictionary<int, Book> _books = new();
    private int _lastId;

    public int Count => _books.Count;

    public IEnumerable<Book> Books => _books.Values.OrderBy(book => book.Id);

    public Book? Find(int id) => _books.GetValueOrDefault(id);

    public Book Add(NewBook book)
    {
        int id = Interlocked.Increment(ref _lastId);
        return _books[id] = new Book(id, book.Title, book.Author, book.Year);
    }

    public bool Remove(int id) => _books.TryRemove(id, out _);
}

[ApiController]
[Route("books")]
public sealed class BooksController(Shelf shelf) : ControllerBase
{
    [HttpGet]
    public List<Book> List(int before = int.MaxValue) => [.. shelf.Books.Where(book => book.Year < before)];

    [HttpGet("{id:int}")]
    public ActionResult<Book> Get(int id) => shelf.Find(id) is { } book ? book : NotFound();

    [HttpPost]
    public ActionResult<Book> Add(NewBook book)
    {
        Book added = shelf.Add(book);
        return CreatedAtAction(nameof(Get), new { id = added.Id }, added);
    }

    [HttpDelete("{id:int}")]
    public IActionResult Remove(int id) => shelf.Remove(id) ? NoContent() : NotFound();
}
