; The calls that copy, save, send or load a value. They serve all rules: a fault that one of them
; meets is an error.

((call) @use
 (#calls? @use "copy.deepcopy")
 (#set! on "0 x")
 (#set! unless "1 memo")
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
  "torch.ao.quantization.fuse_modules" "torch.ao.quantization.fuse_modules_qat")
 (#set! on "0 model, module")
 (#set! unless "2 inplace")
 (#set! performs "deepcopy"))

((call) @use
 (#calls? @use "torch.ao.quantization.quantize_qat")
 (#set! on "0 model")
 (#set! unless "3 inplace")
 (#set! performs "deepcopy"))

((call) @use
 (#calls? @use "torch.ao.quantization.quantize" "torch.ao.quantization.quantize_dynamic")
 (#set! on "0 model")
 (#set! unless "4 inplace")
 (#set! performs "deepcopy"))

((call) @use
 (#calls? @use "torch.nn.Transformer")
 (#set! on "6 activation")
 (#set! performs "deepcopy"))

((call) @use
 (#calls? @use "torch.nn.utils.fuse_conv_bn_eval" "torch.nn.utils.fuse_linear_bn_eval")
 (#set! on "0 conv, linear")
 (#set! performs "deepcopy"))

((call) @use
 (#calls? @use
  "functorch.make_functional" "functorch.make_functional_with_buffers" "timm.utils.ModelEma"
  "timm.utils.ModelEmaV2" "timm.utils.ModelEmaV3")
 (#set! on "0 model")
 (#set! performs "deepcopy"))

((call) @use
 (#calls? @use "timm.utils.reparameterize_model")
 (#set! on "0 model")
 (#set! unless "1 inplace")
 (#set! performs "deepcopy"))

; Lightning's `Trainer.fit` calls these.
((call) @use
 (#calls? @use
  "lightning.callbacks.StochasticWeightAveraging.setup" "lightning.callbacks.WeightAveraging.setup"
  "lightning.callbacks.EMAWeightAveraging.setup")
 (#set! on "1 pl_module")
 (#set! performs "deepcopy"))

; Another pickle_module, such as dill, may well cope.
((call) @use
 (#calls? @use "torch.save")
 (#set! on "0 obj")
 (#set! unless "2 pickle_module")
 (#set! check "save")
 (#set! performs "pickle"))

((call) @use
 (#calls? @use "pickle.dump" "pickle.dumps" "pickle.Pickler.dump")
 (#set! on "0 obj")
 (#set! performs "pickle"))

; These save functions and classes by their code.
((call) @use
 (#calls? @use "dill.dump" "dill.dumps" "cloudpickle.dump" "cloudpickle.dumps")
 (#set! on "0 obj")
 (#set! check "by-value")
 (#set! performs "pickle"))

((call) @use
 (#calls? @use "torch.save")
 (#set! on "0 obj")
 (#set! given "2 pickle_module")
 (#set! check "by-value")
 (#set! performs "pickle"))

((call) @use
 (#calls? @use "joblib.dump")
 (#set! on "0 value")
 (#set! performs "pickle"))

((call) @use
 (#calls? @use
  "torch.distributed.gather_object" "torch.distributed.broadcast_object_list"
  "torch.distributed.send_object_list")
 (#set! on "0 obj, object_list")
 (#set! performs "pickle"))

((call) @use
 (#calls? @use "torch.distributed.all_gather_object" "torch.distributed.scatter_object_list")
 (#set! on "1 obj, scatter_object_input_list")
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
 (#calls? @use "torch.optim.Optimizer.load_state_dict")
 (#set! check "resume")
 (#set! performs "restore"))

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
 (#calls? @use
  "torch_geometric.loader.DataLoader" "torch_geometric.data.DataLoader" "monai.data.DataLoader"
  "torchdata.stateful_dataloader.StatefulDataLoader" "dgl.dataloading.GraphDataLoader")
 (#set! on "0 dataset, worker_init_fn")
 (#set! given "num_workers")
 (#set! check "may-fork")
 (#set! performs "send"))

((call) @use
 (#calls? @use "tqdm.contrib.concurrent.process_map")
 (#set! on "0 fn")
 (#set! performs "send"))

((call) @use
 (#calls? @use "multiprocessing.Pool")
 (#set! on "1 initializer, 2 initargs")
 (#set! check "may-fork")
 (#set! performs "send"))

((call) @use
 (#calls? @use "concurrent.futures.ProcessPoolExecutor")
 (#set! on "2 initializer, 3 initargs")
 (#set! check "may-fork")
 (#set! performs "send"))

; Tasks go through a queue, so they are pickled even for forked workers. `map` and its kin come down
; to these calls.
((call) @use
 (#calls? @use "multiprocessing.Pool.apply" "multiprocessing.Pool.apply_async")
 (#set! on "0 func, 1 args, 2 kwds")
 (#set! performs "send"))

((call) @use
 (#calls? @use
  "multiprocessing.Queue.put" "multiprocessing.Queue.put_nowait" "multiprocessing.SimpleQueue.put"
  "multiprocessing.JoinableQueue.put")
 (#set! on "0 obj")
 (#set! performs "send"))

((call) @use
 (#calls? @use "concurrent.futures.ProcessPoolExecutor.submit")
 (#set! on "0, 1, 2, 3, 4, 5, 6, 7")
 (#set! performs "send"))

((call) @use
 (#calls? @use "multiprocessing.set_start_method")
 (#set! check "start-method")
 (#set! performs "send"))

((call) @use
 (#calls? @use
  "torch.nn.Module.to_empty" "transformers.PreTrainedModel._move_missing_keys_from_meta_to_device")
 (#set! check "empties")
 (#set! performs "restore"))

((call) @use
 (#calls? @use "safetensors.torch.save_file" "safetensors.torch.save" "safetensors.torch.save_model")
 (#set! check "safetensors")
 (#set! performs "save"))

((call) @use
 (#calls? @use "transformers.PreTrainedModel.save_pretrained" "transformers.PreTrainedModel.push_to_hub")
 (#set! unless "state_dict")
 (#set! check "save-pretrained")
 (#set! performs "save"))
