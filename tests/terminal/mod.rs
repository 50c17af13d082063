mod contract;
mod kills;
mod mail;
mod model;
mod secrets;
mod volumes;
