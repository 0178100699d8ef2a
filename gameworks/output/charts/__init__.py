"""Tables in, figures out. Nothing here knows a game or plays one."""
