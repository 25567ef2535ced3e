"""The numbers and the parts of the scenes about controls, dummies, products and powers."""
