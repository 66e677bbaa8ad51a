# gpt-oss-120b, from its config.json: 116,829,156,672 parameters.
base: gpt-oss-20b
layers: 36
experts: 128
