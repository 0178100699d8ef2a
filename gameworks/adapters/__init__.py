"""Gameworks games behind other libraries' interfaces."""
