mod callbacks;
mod cases;
mod endings;
mod recovery;
mod uploads;
