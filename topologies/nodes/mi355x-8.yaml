# AMD's Instinct platform with MI355Xs.
base: mi300x-8
gpu: mi355x
