-- flang for Neovim 0.11 or later. Copy this file to ~/.config/nvim/plugin/.

vim.filetype.add({
  extension = { flang = "flang", fscript = "flang", fp = "flang", ["фп"] = "flang", ["фланг"] = "flang", bx = "burxt" },
})

vim.api.nvim_create_autocmd("FileType", {
  pattern = "flang",
  command = [[setlocal commentstring=//\ %s expandtab shiftwidth=2 matchpairs+=«:»]],
})

vim.lsp.config("flang", {
  cmd = { "flang", "lsp" },
  filetypes = { "flang", "burxt" },
  root_markers = { ".flangrc", "flang.package", ".git" },
  -- Verdicts are inlay hints, which are off by default.
  on_attach = function(_, buffer)
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  end,
})
vim.lsp.enable("flang")
