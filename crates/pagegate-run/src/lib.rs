//! Starts an agent, settles its processes and gates the page that it wrote.
