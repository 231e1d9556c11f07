-- Loads the manual's settings, then fixes the open file as a user would.

local heading = vim.fn.has('nvim-0.11') == 1 and 'and later' or 'to 0%.10'
local settings = io.open(vim.env.MANUAL):read('*a')
  :match('### Neovim [%d.]+ ' .. heading .. '.-```lua\n(.-)```')
  :gsub('/path/to/bin/', '')
assert(loadstring(settings))()

local function await(step, count)
  vim.wait(300000, function() return #vim.diagnostic.get(0) == count end)
  io.write(step, ': ', #vim.diagnostic.get(0), '\n')
end

local function session()
  await('before', 1)
  local finding = vim.diagnostic.get(0)[1]
  io.write(finding.lnum + 1, ': ', finding.code, '\n')
  vim.api.nvim_win_set_cursor(0, { finding.lnum + 1, finding.col })
  vim.ui.select = function(actions, _, choose) choose(actions[1]) end
  vim.cmd('normal gra')
  await('after', 0)
  vim.cmd('write')
end

vim.api.nvim_create_autocmd('VimEnter', {
  callback = vim.schedule_wrap(function()
    local succeeded, failure = pcall(session)
    io.write(failure or '')
    vim.cmd(succeeded and 'quit' or 'cquit')
  end),
})
