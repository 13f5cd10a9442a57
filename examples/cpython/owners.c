/* An extension for free-threaded CPython. An Owner holds values under integer keys, as
 * `owner[1] = value`, in a store and not in itself; the collector frees cycles through them. */
#include <Python.h>

#include <assoc/assoc.h>

/* Under 3.13 a long chain of owners overflows the stack as it dies. */
#if !defined(Py_GIL_DISABLED) || PY_VERSION_HEX < 0x030E0000
#error "This host needs free-threaded CPython 3.14 or later"
#endif

static assoc_store *store;

/* Callbacks run on the calling thread, so they always have a thread state. */
static void *retain(void *Py_UNUSED(context), void *value)
{
    return Py_NewRef((PyObject *)value);
}

static void release(void *Py_UNUSED(context), void *value)
{
    Py_DECREF((PyObject *)value);
}

static PyObject *owner_get(PyObject *self, PyObject *number)
{
    Py_ssize_t key = PyLong_AsSsize_t(number);
    if (key == -1 && PyErr_Occurred())
        return NULL;
    PyObject *value = assoc_get_retained(store, self, (void *)key);
    if (!value)
        PyErr_SetObject(PyExc_KeyError, number);
    return value;
}

/* `del owner[key]` arrives with a NULL value, which clears the key. */
static int owner_set(PyObject *self, PyObject *number, PyObject *value)
{
    Py_ssize_t key = PyLong_AsSsize_t(number);
    if (key == -1 && PyErr_Occurred())
        return -1;
    if (assoc_set(store, self, (void *)key, value, ASSOC_RETAIN_NONATOMIC) == ASSOC_OK)
        return 0;
    PyErr_NoMemory(); /* the only failure that these arguments allow */
    return -1;
}

struct traversal {
    visitproc visit;
    void *argument;
    int result;
};

static bool report(void *argument, void *Py_UNUSED(object), const void *Py_UNUSED(key), void *value,
                   assoc_policy Py_UNUSED(policy))
{
    struct traversal *traversal = argument;
    traversal->result = traversal->visit(value, traversal->argument);
    return traversal->result == 0;
}

/* The collector has stopped the world. It must hear of each reference exactly once, with no count
 * changing meanwhile, or it would finalize a live object. assoc_visit retains, so it would not do.
 */
static int owner_traverse(PyObject *self, visitproc visit, void *argument)
{
    struct traversal traversal = {visit, argument, 0};
    assoc_visit_stopped(store, self, report, &traversal);
    return traversal.result;
}

static int owner_clear(PyObject *self)
{
    assoc_dispose(store, self);
    return 0;
}

static void owner_dealloc(PyObject *self)
{
    PyObject_GC_UnTrack(self);
    assoc_dispose(store, self);
    Py_TYPE(self)->tp_free(self);
}

static PyTypeObject owner_type = {
    .ob_base = {.ob_base = PyObject_HEAD_INIT(NULL)},
    .tp_name = "owners.Owner",
    .tp_basicsize = sizeof(PyObject),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC,
    .tp_new = PyType_GenericNew,
    .tp_dealloc = owner_dealloc,
    .tp_traverse = owner_traverse,
    .tp_clear = owner_clear,
    .tp_as_mapping = &(PyMappingMethods){.mp_subscript = owner_get, .mp_ass_subscript = owner_set},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "owners", .m_size = -1};

PyMODINIT_FUNC PyInit_owners(void)
{
    assoc_config config = {.size = sizeof config, .retain = retain, .release = release};
    if (assoc_store_create(&config, &store) != ASSOC_OK)
        return PyErr_NoMemory();
    PyObject *module = PyModule_Create(&definition);
    if (module && (PyUnstable_Module_SetGIL(module, Py_MOD_GIL_NOT_USED) < 0 ||
                   PyModule_AddType(module, &owner_type) < 0))
        Py_CLEAR(module);
    return module;
}
