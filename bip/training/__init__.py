"""Fine-tuning with LoRA, through the same routine that scores."""
