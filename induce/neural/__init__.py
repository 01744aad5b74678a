"""Neural networks: the perceptron, backpropagation and Hopfield memory."""
