"""One module a page. Each is the kernel's end of the folder of that name in static/workbench."""
