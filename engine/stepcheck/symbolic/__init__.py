"""Terms to and from SymPy's expressions, as trees and never as text. Importing a module here imports SymPy."""
