"""One module or package a product, each with `services(host)`: what is installed here, running or stopped.

Every visit calls it for every product, so it must be quick, and return [] at once where the product is absent.
"""
