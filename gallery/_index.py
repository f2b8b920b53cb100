"""How k-means works

A lecture in pictures, from ten points worked by hand to the shapes that defeat the method. Step
through each one, take its GIF or video for your slides, or copy its few lines of Python and point
them at your own data.
"""
