# AMD's Instinct platform with MI325Xs.
base: mi300x-8
gpu: mi325x
