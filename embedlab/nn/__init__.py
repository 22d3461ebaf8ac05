"""Neural layers and one training loop, on `autograd`, in float32."""
