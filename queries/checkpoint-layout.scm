; What is loaded is used as something else than what was saved.

((call) @origin
 (#set! check "whole-checkpoint")
 (#set! breaks "restore")
 (#set! what "the weights are under `\"{}\"`")
 (#set! raises "RuntimeError: Error(s) in loading state_dict for ...Unexpected key(s) in state_dict: \"{}\"")
 (#set! help "Pass the entry `[\"{}\"]`."))

((call) @origin
 (#set! check "no-model")
 (#set! breaks "restore")
 (#set! what "a dictionary, and no model")
 (#set! raises "AttributeError: '...ict' object has no attribute ...")
 (#set! also-raises "AttributeError: 'dict' object has no attribute 'eval' | TypeError: 'collections.OrderedDict' object is not callable")
 (#set! help "Build the model, and give the weights to its `load_state_dict`."))

((call) @origin
 (#set! check "wrong-state")
 (#set! breaks "restore")
 (#set! what "the state of something else")
 (#set! raises "")
 (#set! also-raises "KeyError: 'param_groups' | TypeError: Expected state_dict to be dict-like")
 (#set! help "Save the `state_dict()` of the same kind of object that is to load it."))
