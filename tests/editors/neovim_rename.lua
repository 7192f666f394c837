-- Renames the file that the first line of CLAUDE.md mentions, and saves every edited buffer.
vim.cmd("filetype on")
vim.cmd.edit("CLAUDE.md")
assert(vim.wait(60000, function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end, 10))
vim.lsp.buf.rename("docs/b.md")
assert(vim.wait(60000, function() return vim.uv.fs_stat("docs/b.md") ~= nil end, 10))
vim.cmd("silent wall")
