kubectl apply --filename ../v1
