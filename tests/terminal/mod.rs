mod contract;
mod kills;
mod mail;
mod model;
mod reading;
mod secrets;
mod volumes;
