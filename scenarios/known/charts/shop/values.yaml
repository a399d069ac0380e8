claim: data
# podLabel is the key of the pods' label that the Service's selector, serviceLabel, should name.
podLabel: role
serviceLabel: role
# api adds an aggregated API, and keepAPIService makes Helm leave its APIService behind.
api: false
keepAPIService: false
