# shellcheck shell=bash
# ASP.NET Core.

test_web_project_serves_itself() {
    cp "$CILC_SOURCE/tests/driver/fixtures/web/Program.cs" "$CILC_SOURCE/examples/web/shelf.csproj" .
    compile shelf.csproj
    expect_output $'{"product":"pear","total":3.00}\nBadRequest' ./shelf
}
