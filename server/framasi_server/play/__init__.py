"""The logic of live play, without I/O: inputs and the time go in, events and messages come out.

Every time is a whole number of milliseconds since 1970, on a clock that never jumps.
"""
