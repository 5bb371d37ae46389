"""From the candidates that the scanners find to the one value that the model meant."""
