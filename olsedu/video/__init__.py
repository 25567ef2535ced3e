"""Scenes as videos.

`render` validates a request, and `recording` plays its storyboard on the `stage`. A storyboard
builds its picture from `mobjects/`, which `parts` exports. `backend/` turns that into files.
"""
