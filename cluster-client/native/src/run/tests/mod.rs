mod callbacks;
mod cases;
mod recovery;
mod uploads;
