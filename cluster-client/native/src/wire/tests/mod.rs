pub mod cases;
mod frames;
mod mutation;
mod uploads;
