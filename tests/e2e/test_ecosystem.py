"""Projects that use Lightning, timm, transformers or torchvision without holding their source."""

from support import ProjectTest

IMPORTS = """import joblib, threading, timm, torch, torchvision, transformers
import lightning as L
import pytorch_lightning as pl
from lightning.pytorch.callbacks import EarlyStopping, StochasticWeightAveraging
from lightning.pytorch.strategies import DDPStrategy
from timm.utils.model_ema import ModelEmaV2
from torch import nn
"""
LOCKED = """
class Net({base}):
    def __init__(self):
        super().__init__()
        self.lock = threading.Lock()
"""
RECORDING = """
class Net(L.LightningModule):
    def __init__(self, width, config):
        super().__init__()
        self.save_hyperparameters({arguments})

Net(3, torch)
"""


class Ecosystem(ProjectTest):
    def assert_levels(self, programs):
        """`programs` has the code of each file, and the levels that are to be found in it."""
        files = {f"p{number}.py": code for number, code in enumerate(programs)}
        findings = self.project({name: IMPORTS + code for name, code in files.items()}).findings()
        found = {
            code: " ".join(f["level"] for f in findings if f["path"] == name)
            for name, code in files.items()
        }
        self.assertEqual(found, programs)

    def test_base_classes(self):
        models = """L.LightningModule pl.LightningModule pl.core.lightning.LightningModule
            L.pytorch.core.module.LightningModule transformers.BertModel
            transformers.PreTrainedModel
            transformers.BertPreTrainedModel transformers.LlamaForCausalLM
            transformers.models.bert.modeling_bert.BertLayer timm.layers.Mlp
            timm.models.vision_transformer.VisionTransformer torchvision.models.resnet.Bottleneck"""
        others = """transformers.Trainer transformers.BertConfig
            transformers.TFBertModel transformers.DataCollatorForSeq2Seq timm.models.PretrainedCfg
            transformers.Mask2FormerImageProcessor torchvision.models.ResNet50_Weights"""
        self.assert_levels({LOCKED.format(base=base): "warning" for base in models.split()})
        sent = "L.Callback L.LightningDataModule torch.utils.data.Sampler"
        self.assert_levels({LOCKED.format(base=base): "warning" for base in sent.split()})
        self.assert_levels({LOCKED.format(base=base): "" for base in others.split()})

    def test_finished_networks(self):
        networks = (
            "transformers.AutoModel.from_pretrained",
            "transformers.BertModel.from_pretrained",
            "timm.create_model",
            "torchvision.models.resnet50",
            "torchvision.models.segmentation.fcn_resnet50",
        )
        others = ("transformers.AutoTokenizer.from_pretrained", "torchvision.models.get_weight")
        code = "net = {}(name)\nnet.scale = lambda x: x\n"
        self.assert_levels({code.format(name): "warning" for name in networks})
        self.assert_levels({code.format(name): "" for name in others})

    def test_what_a_network_tells_of_itself_is_no_tensor(self):
        code = """
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.body = {}
        self.fact = self.body.{}
"""
        bert = 'transformers.AutoModel.from_pretrained("bert")'
        facts = ("config.to_dict()", "get_input_embeddings()", "config.hidden_size * 2")
        self.assert_levels({code.format(bert, fact): "" for fact in facts})
        self.assert_levels({code.format('timm.create_model("a")', "feature_info.channels()"): ""})

    def test_a_network_may_be_an_instance_of_any_class_of_its_library(self):
        code = """
net = transformers.AutoModel.from_pretrained("bert")
net.lock = threading.Lock()
if isinstance(net, transformers.PreTrainedModel):
    del net.lock
"""
        self.assert_levels({code: "note"})

    def test_calls_that_copy_or_pickle(self):
        calls = {
            "ModelEmaV2(net)": "error",
            "timm.utils.ModelEmaV3(model=net)": "error",
            "timm.utils.reparameterize_model(net)": "error",
            "timm.utils.reparameterize_model(net, inplace=True)": "warning",
            'joblib.dump(net, "a")': "error",
            "L.Trainer(callbacks=[other, StochasticWeightAveraging(1)]).fit(net)": "error",
            "L.Trainer(callbacks=pl.callbacks.WeightAveraging()).fit(model=net)": "error",
            "L.Trainer(callbacks=[EarlyStopping()]).fit(net)": "warning",
            'pl.Trainer(strategy="ddp_spawn").fit(net)': "error",
            'L.Trainer(strategy=DDPStrategy(start_method="spawn")).fit(net)': "error",
            'L.Trainer(strategy="ddp").fit(net)': "warning",
            "L.Trainer(strategy=DDPStrategy()).fit(net)": "warning",
        }
        start = LOCKED.format(base="L.LightningModule") + "net = Net()\n"
        self.assert_levels({f"{start}{call}\n": level for call, level in calls.items()})

    def test_save_hyperparameters_copies_the_arguments_that_it_records(self):
        levels = {
            "": "error",
            '"config"': "error",
            'ignore=["width"]': "error",
            '"width"': "",
            'ignore="config"': "",
            'ignore=["config"]': "",
            "ignore=unknown()": "",
        }
        self.assert_levels({RECORDING.format(arguments=a): level for a, level in levels.items()})

    def test_loaders_and_transforms_of_other_packages(self):
        head = "import albumentations, monai, torch_geometric.loader\n"
        data = "monai.data.Dataset([1], {})"
        mapping = "albumentations.Compose([albumentations.Lambda(image=lambda x: x)])"
        calls = {
            f"monai.data.DataLoader({data.format(mapping)}, num_workers=2)": "warning",
            f"torch_geometric.loader.DataLoader({data.format(mapping)}, num_workers=2)": "warning",
            f"monai.data.DataLoader({data.format(mapping)})": "",
            f"monai.data.DataLoader({data.format('abs')}, num_workers=2)": "",
            "import tqdm; tqdm.contrib.concurrent.process_map(lambda x: x, [1])": "error",
        }
        self.assert_levels({f"{head}{call}\n": level for call, level in calls.items()})

    def test_a_data_module_is_set_up_before_it_gives_a_loader(self):
        module = (
            "class Data(L.LightningDataModule):\n"
            "    def setup(self, stage):\n"
            "        if stage == {!r}:\n"
            "            self.rows = torchvision.datasets.MNIST('.', transform=lambda x: x)\n"
            "    def train_dataloader(self):\n"
            "        return torch.utils.data.DataLoader(self.rows, num_workers=2)\n"
        )
        self.assert_levels({module.format("fit"): "warning", module.format("test"): ""})

    def test_a_fitted_scaler_is_refused_by_the_loader(self):
        program = (
            "from sklearn.preprocessing import StandardScaler\n"
            "torch.save({'scaler': StandardScaler().fit([[1]])}, 'a.pt')\n"
            "torch.load('a.pt')\n"
        )
        self.assert_levels({program: "error"})

    def test_a_callback_names_only_the_checkpoints_of_its_own_program(self):
        model = (
            "class Net(L.LightningModule):\n"
            "    def __init__(self, source):\n"
            "        super().__init__()\n"
            "        self.save_hyperparameters()\n"
        )
        head = IMPORTS + "import pathlib, sys\nfrom net import Net\ntrainer = L.Trainer()\n"
        fit = "model = Net({})\ntrainer.fit(model)\n"
        other = head + fit.format("pathlib.Path('.')")
        own = "trainer.checkpoint_callback.best_model_path"
        for source, path, blamed in (
            ("1", own, []),
            ("1", f"None if {own} == '' else {own}", []),
            ("1", "sys.argv[1]", ["other.py"]),
            ("pathlib.Path('.')", own, ["train.py"]),
        ):
            train = head + fit.format(source) + f"trainer.test(model, ckpt_path={path})\n"
            files = {"net.py": IMPORTS + model, "other.py": other, "train.py": train}
            with self.subTest(source=source, path=path):
                findings = self.project(files).findings()
                self.assertEqual([finding["path"] for finding in findings], blamed)

    def test_a_checkpoint_of_lightning_that_is_read_by_hand(self):
        training = (
            "import pathlib\n"
            "class Body(nn.Linear): ...\n"
            "class Other(nn.Linear): ...\n"
            "class Net(L.LightningModule):\n"
            "    def __init__(self, source):\n"
            "        super().__init__()\n"
            "        self.save_hyperparameters()\n"
            "        self.body = Body(2, 2)\n"
            "def train():\n"
            "    L.Trainer().fit(Net(pathlib.Path('.')))\n"
        )
        reading = "from net import *\ndef read(path):\n"
        reading += "    weights = torch.load({})['state_dict']\n    {}\n"
        whole = "Net(None).load_state_dict(weights)"
        part = "{}(2, 2).load_state_dict({{k[5:]: v for k, v in weights.items()}})"
        for path, use, level in (
            ("path", whole, "warning"),
            ("'logs/epoch=9.ckpt'", whole, "warning"),
            ("path", part.format("Body"), "warning"),
            ("path", part.format("Other"), ""),
            ("'exported.pth'", whole, ""),
            ("path, weights_only=False", whole, ""),
        ):
            with self.subTest(path=path, use=use):
                files = {"net.py": IMPORTS + training, "read.py": reading.format(path, use)}
                findings = self.project(files).findings()
                self.assertEqual(" ".join(finding["level"] for finding in findings), level)

    def test_graphs_that_a_dataset_caches(self):
        program = (
            "from torch_geometric.data import InMemoryDataset\n"
            "class Graphs(InMemoryDataset):\n"
            "    def __init__(self, root):\n"
            "        super().__init__(root)\n"
            "        self.data, self.slices = torch.load(self.processed_paths[0]{})\n"
            "    def process(self):\n"
            "        data, slices = self.collate(self.read())\n"
            "        torch.save((data, slices), self.processed_paths[0])\n"
        )
        self.assert_levels({program.format(""): "error"})
        self.assert_levels({program.format(", weights_only=False"): ""})
