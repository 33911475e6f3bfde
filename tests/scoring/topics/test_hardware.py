import pytest


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("Kernels for Blackwell GPUs", "blackwell nvidia"),
        ("Tuned on an RTX5090", "blackwell nvidia"),
        ("Build with -arch=sm_90a or SM120", "hopper blackwell nvidia sm90 sm120"),
        ("Needs compute capability 8.6", "ampere nvidia sm86"),
        ("An LLM trained on 8xH100", "hopper nvidia"),
        ("An LLM trained on eight A100s", "ampere nvidia"),
        ("Runs on a T4 GPU", "turing nvidia"),
        ("LLM serving on MI300X", "cdna amd"),
        ("在H20显卡上支持FP8推理", "hopper nvidia fp8"),
        ("NVFP4, bfloat16 and FP8E4M3", "bf16 nvfp4 fp8 fp4"),
        ("A Turing machine in Pascal, for Ada Lovelace Day", ""),
        ("Reinforcement learning on the Hopper task", ""),
        ("L4 autonomous driving", ""),
        ("Firmware for the A100 printer", ""),
        ("Parses wasm_90 and prism120 files", ""),
    ],
)
def test_tags(label, text, tags):
    assert label(text).tags == label(readme=text).tags == tuple(tags.split())


@pytest.mark.parametrize(
    ("readme", "version"),
    [
        ("Only for CUDA 12.8.", "12.8"),
        ("You need CUDA Toolkit 11.8", "11.8"),
        ("**CUDA** >= 12.4.1", "12.4"),
        ("Needs CUDA 13+", "13"),
        ("需要CUDA12.1以上", "12.1"),
        ("```\ndocker pull nvidia/cuda:12.6.0-devel\n```", "12.6"),
        ("```\nmodule load cuda-11.4\n```\nUse CUDA 12.2", "12.2"),
        ("CUDA 101", None),
        ("Beats CUDA 10x", None),
        ("With CUDA: 12.5x faster", None),
        ("With CUDA: 12.34 ms", None),
        ("Barracuda 12.1", None),
    ],
)
def test_cuda_version(label, readme, version):
    assert label(readme=readme).cuda_version == version


def test_cards_are_named_once_and_in_full(label):
    readme = "GPUs: rtx 4070 ti, H100, RTX4090, h100 again, RTX-4090"
    assert label(readme=readme).cards == ("RTX 4070 Ti", "H100", "RTX 4090")


def test_an_address_names_no_hardware(label):
    assert label(readme="![fp8](https://example.com/nvidia.svg) [docs](https://example.com/sm_90)").tags == ()
