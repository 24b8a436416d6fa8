//! What client.ini, the environment and the program say of the cluster and the user.
