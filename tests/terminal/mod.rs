mod contract;
mod kills;
mod model;
mod volumes;
