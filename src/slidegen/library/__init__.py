"""What a lecture can call. `table.py` lists it, and `public.py` the values that it can read."""
