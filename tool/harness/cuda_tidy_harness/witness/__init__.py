"""Shows a kernel's fault on a GPU, and then that its fix cures it."""
