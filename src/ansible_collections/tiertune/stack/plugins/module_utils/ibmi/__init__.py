"""IBM i, from PASE: read by SQL on the QSYS2 views, and changed by CL."""
