-- Uses diagnostics, hover, a quick fix, expansion and completion, and prints the results as JSON.
local TIMEOUT_MS = 60000
local results = {}

local function wait_until(condition)
  assert(vim.wait(TIMEOUT_MS, condition, 10), "timed out")
end

-- Returns the result of the request `method` at the 0-based `line` and `column` of this buffer.
local function send_request(method, line, column)
  wait_until(function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end)
  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  local params = {
    textDocument = { uri = vim.uri_from_bufnr(0) },
    position = { line = line, character = column },
  }
  return client:request_sync(method, params, TIMEOUT_MS).result
end

vim.cmd("filetype on")
vim.cmd.edit("CLAUDE.md")
wait_until(function() return #vim.diagnostic.get(0) > 0 end)
local diagnostic = vim.diagnostic.get(0)[1]
results.diagnostic_text = vim.api.nvim_buf_get_text(
  0, diagnostic.lnum, diagnostic.col, diagnostic.end_lnum, diagnostic.end_col, {}
)[1]
results.hover = send_request("textDocument/hover", 1, 3).contents.value

vim.api.nvim_win_set_cursor(0, { 1, diagnostic.col })
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
wait_until(function() return vim.fn.getline(1):match("%( @") ~= nil end)
results.fixed_line = vim.fn.getline(1)

vim.cmd("AtpathExpand")
wait_until(function() return vim.fn.expand("%:t") ~= "CLAUDE.md" end)
results.expansion_lines = vim.api.nvim_buf_get_lines(0, 0, -1, true)

vim.cmd.edit("../tmp/claude-prompt-1.md")
results.draft_completion = send_request("textDocument/completion", 0, 4).items[1].textEdit.newText

io.write(vim.json.encode(results))
