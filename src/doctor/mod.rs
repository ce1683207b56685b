//! Is this project ready to loop?
