from .tag_tree cimport TagTree


cpdef list top_level(TagTree tree)
cpdef TagTree tree_of(object text, object names=*, object raw=*, object accept=*)
