"""Converts a SmolLM2 model to GGUF, as conda-forge's llama.cpp has no converter: `to_gguf.py MODEL FILE`.

It runs in the environment of `python -m tests.real.llama`, which has `gguf` and `huggingface_hub`.
"""

import json
import sys
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import snapshot_download


def main(model, destination):
    folder = Path(snapshot_download(model, allow_patterns=["*.json", "model.safetensors"]))
    config, tokenizer, chat = (
        json.loads((folder / f"{name}.json").read_text("utf-8"))
        for name in ("config", "tokenizer", "tokenizer_config")
    )
    writer = gguf.GGUFWriter(destination, "llama")
    add_shape(writer, config)
    add_tokenizer(writer, config, tokenizer)
    writer.add_chat_template(chat["chat_template"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, weights in tensors(folder / "model.safetensors"):
        if count := heads.get(name.split(".")[-2]):
            # Transformers rotates the two halves of a head, and llama.cpp rotates neighbours.
            weights = weights.reshape(count, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
        kept = weights.astype(np.float16) if weights.ndim > 1 else weights
        writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), kept)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def add_shape(writer, config):
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def add_tokenizer(writer, config, tokenizer):
    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens]
    )
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def tensors(file):
    """NumPy has no bfloat16, which is the upper half of a float32."""
    content = file.read_bytes()
    start = 8 + int.from_bytes(content[:8], "little")
    for name, entry in json.loads(content[8:start]).items():
        if name != "__metadata__":
            assert entry["dtype"] == "BF16", entry
            first, end = entry["data_offsets"]
            halves = np.frombuffer(content[start + first : start + end], "<u2")
            yield name, (halves.astype(np.uint32) << 16).view(np.float32).reshape(entry["shape"])


if __name__ == "__main__":
    main(*sys.argv[1:])
