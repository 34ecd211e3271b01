"""Events and state to text, HTML and pictures, through templates/."""
