"""The small part of R that runs without R. It is a calculator, and must not grow into an interpreter."""
