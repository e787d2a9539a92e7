"""Java and the other languages of its virtual machine, with Maven and Gradle."""
