; Lightning builds the class again from what `save_hyperparameters()` recorded.

((call) @origin
 (#set! check "missing-argument")
 (#set! breaks "restore")
 (#set! what "nothing gives `{}`")
 (#set! raises "TypeError: ...__init__() missing ... required positional argument")
 (#set! help "Call `self.save_hyperparameters()` in the constructor, or pass `{}=...` to `load_from_checkpoint`."))

((call) @use
 (#calls? @use "lightning.LightningModule.load_from_checkpoint")
 (#set! check "rebuild")
 (#set! performs "restore"))
