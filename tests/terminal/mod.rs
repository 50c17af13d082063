mod contract;
mod kills;
mod model;
mod secrets;
mod volumes;
