"""Writes a SmolLM2 checkpoint as GGUF, which llama.cpp serves: `convert.py REPOSITORY OUT.gguf`."""

import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401  (teaches NumPy the checkpoint's bfloat16)
import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file


def describe(writer, config):
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])


def add_tokeniser(writer, tokeniser, template):
    tokens = sorted(tokeniser["model"]["vocab"], key=tokeniser["model"]["vocab"].get)
    control = {each["content"] for each in tokeniser["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if each in control else gguf.TokenType.NORMAL for each in tokens]
    )
    writer.add_token_merges(tokeniser["model"]["merges"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(template)


def add_weights(writer, tensors, config):
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    rotated = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, stored in tensors.items():
        weights = stored.astype(np.float32)
        if heads := rotated.get(
            name.split(".")[-2]
        ):  # llama.cpp interleaves each head's two halves.
            rows = np.arange(len(weights)).reshape(heads, 2, -1).transpose(0, 2, 1)
            weights = weights[rows.ravel()]
        kind = (
            gguf.GGMLQuantizationType.Q8_0 if weights.ndim == 2 else gguf.GGMLQuantizationType.F32
        )
        writer.add_tensor(
            names.get_name(name, (".weight",)), gguf.quantize(weights, kind), raw_dtype=kind
        )


def main(repository, out):
    def read(name):
        return json.loads(Path(hf_hub_download(repository, name)).read_bytes())

    writer, config = gguf.GGUFWriter(out, "llama"), read("config.json")
    describe(writer, config)
    add_tokeniser(writer, read("tokenizer.json"), read("tokenizer_config.json")["chat_template"])
    add_weights(writer, load_file(hf_hub_download(repository, "model.safetensors")), config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
