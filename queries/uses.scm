; The calls that copy, save, send or load a value. They serve all rules: a fault that one of them
; meets is an error.

((call) @use
 (#calls? @use "copy.deepcopy")
 (#set! on "0 x")
 (#set! performs "deepcopy"))

((call) @use
 (#calls? @use "torch.optim.swa_utils.AveragedModel")
 (#set! on "0 model")
 (#set! performs "deepcopy"))

((call) @use
 (#calls? @use "torch.nn.TransformerEncoder" "torch.nn.TransformerDecoder")
 (#set! on "0 encoder_layer, decoder_layer")
 (#set! performs "deepcopy"))

((call) @use
 (#calls? @use "torch.ao.quantization.prepare")
 (#set! on "0 model")
 (#set! unless "1 inplace")
 (#set! performs "deepcopy"))

((call) @use
 (#calls? @use
  "torch.ao.quantization.prepare_qat" "torch.ao.quantization.convert"
  "torch.ao.quantization.fuse_modules")
 (#set! on "0 model, module")
 (#set! unless "2 inplace")
 (#set! performs "deepcopy"))

; Another pickle_module, such as dill, may well cope.
((call) @use
 (#calls? @use "torch.save")
 (#set! on "0 obj")
 (#set! unless "2 pickle_module")
 (#set! check "save")
 (#set! performs "pickle"))

((call) @use
 (#calls? @use "pickle.dump" "pickle.dumps")
 (#set! on "0 obj")
 (#set! performs "pickle"))

((call) @use
 (#calls? @use "torch.load")
 (#set! unless "2 pickle_module")
 (#set! check "load")
 (#set! performs "load"))

((call) @use
 (#calls? @use "torch.nn.Module.load_state_dict")
 (#set! on "0 state_dict")
 (#set! check "restore")
 (#set! performs "alias"))

((call) @use
 (#calls? @use "torch.multiprocessing.spawn" "torch.multiprocessing.start_processes")
 (#set! on "0 fn, 1 args")
 (#set! check "spawns")
 (#set! performs "send"))

((call) @use
 (#calls? @use "multiprocessing.Process")
 (#set! on "1 target, 3 args, 4 kwargs")
 (#set! check "may-fork")
 (#set! performs "send"))

((call) @use
 (#calls? @use "torch.utils.data.DataLoader")
 (#set! on "0 dataset, 6 collate_fn, 10 worker_init_fn")
 (#set! given "5 num_workers")
 (#set! check "may-fork")
 (#set! performs "send"))

((call) @use
 (#calls? @use "multiprocessing.set_start_method")
 (#set! check "start-method")
 (#set! performs "send"))
