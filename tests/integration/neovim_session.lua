-- A user's session in Neovim: see the finding, read about it, take the fix, and save.
-- Prints what was seen as JSON. The set-up under test has been loaded before this.

local PATIENCE_MILLISECONDS = 60000

local function await(what, condition)
  assert(vim.wait(PATIENCE_MILLISECONDS, condition, 10), "gave up waiting for " .. what)
end

local function floating_text()
  for _, window in ipairs(vim.api.nvim_list_wins()) do
    if vim.api.nvim_win_get_config(window).relative ~= "" then
      return table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true))
    end
  end
end

vim.cmd.edit(arg[1])
await("the server", function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
vim.api.nvim_buf_set_lines(0, -1, -1, true, { arg[2] })
await("a diagnostic", function() return #vim.diagnostic.get(0) == 1 end)
local found = vim.diagnostic.get(0)[1]
local marked = vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})

vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
vim.lsp.buf.hover()
await("the rule's page", floating_text)
local page = floating_text()

vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
await("the diagnostic to go", function() return #vim.diagnostic.get(0) == 0 end)
vim.cmd("silent write")
io.stdout:write(vim.json.encode({ rule = found.code, marked = marked[1], page = page }))
